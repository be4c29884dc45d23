.PHONY: bench-retina bench-tessellations
bench-peers: bench-retina

# TIER=avx2 caps ours.
bench-retina: $(BUILD)/librbmvision.so $(PEERS)/ready
	@$(PEER_PYTHON) bench/retina/sparse.py $< $(TIER)

bench-tessellations: $(BUILD)/bench/retina/layouts
	@$<
