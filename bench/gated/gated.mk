.PHONY: bench-gated
bench-peers: bench-gated

bench-gated: $(BUILD)/bench/gated/steps $(PEERS)/ready
	@$(PEER_PYTHON) bench/gated/peer.py $<
