.PHONY: check-formats

check-formats: $(BUILD)/rbmv $(PEERS)/ready
	@$(PEER_PYTHON) bench/files/formats.py $< $(DATA)/formats
