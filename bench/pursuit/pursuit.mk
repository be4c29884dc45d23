# bench-memory needs GNU time. The others need $(DATA) and ffmpeg.

SCORE_TRACKING ?= $(DATA)/../tools/score-tracking
SCORE = $(PEER_PYTHON) $(SCORE_TRACKING) $(DATA)/tracking
RBMV = $(BUILD)/rbmv

.PHONY: bench-memory bench-shifts bench-options bench-classic
bench: bench-memory

# Frames of 1080p noise in YUV 4:2:0 take 3,038 KiB each.
bench-memory: $(RBMV)
	@for frames in 10 300; do head -c $$((frames * 3110400)) /dev/urandom | \
	    env time -f "peak_kib %M, with a frame of 3038, over $$frames frames" \
	    $(RBMV) track --size 1920x1080 --box 900,500,120,120 - >/dev/null; done

bench-shifts: $(RBMV) $(TRAINING_PHOTOS) $(TEST_PHOTOS)
	@echo "built in, within 2: $$($(RBMV) shifts --patches 10000 $(TEST_PHOTOS))"
	@echo "built in, within 1: $$($(RBMV) shifts --patches 10000 --range 1 $(TEST_PHOTOS))"
	@for samples in 0 200000 1000000; do \
	    env time -f "teaching from $$samples samples: %e s" \
	    $(RBMV) teach --out $(BUILD)/taught.safetensors --samples $$samples $(TRAINING_PHOTOS) && \
	    $(RBMV) shifts --patches 10000 --model $(BUILD)/taught.safetensors $(TEST_PHOTOS); done

bench-options: $(RBMV) $(TRAINING_PHOTOS)
	@bench/pursuit/options.sh $(RBMV) $(BUILD)/photos

bench-classic: $(RBMV) $(BUILD)/bench/pursuit/template $(PEERS)/ready
	@for tracker in 'rbmv track --classic --box' 'bench/pursuit/template 14' 'bench/pursuit/template 42'; do \
	    echo "$$tracker: $$($(SCORE) --run "$(BUILD)/$$tracker {box} {video}" | tail -1)"; done
