# bench-board needs nothing but a compiler. bench-scaling needs GNU time.
.PHONY: bench-board bench-scaling bench-size
bench: bench-board

# JOB=rbm times one job.
bench-board: $(BUILD)/bench/board/jobs
	@$< $(JOB)

bench-scaling: $(BUILD)/rbmv
	@bash bench/board/scaling.sh $(abspath $<) $(BUILD)/scaling

bench-size: rbmvision.h
	@$(CC) -O2 -s -I. -DRBMV_STATIC -o $(BUILD)/small examples/track.c -lm -pthread
	@echo bytes $$(wc -c < $(BUILD)/small)
