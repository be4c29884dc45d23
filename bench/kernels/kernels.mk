# The peers are Debian's libopenblas-dev, libblis-dev and libdnnl-dev, and the current OpenBLAS from PyPI. One that is
# absent is reported and left out, so a board with none still gets our own figures. ISA=avx2 caps every contender.

OPENBLAS = $(BUILD)/openblas/scipy_openblas32/lib/libscipy_openblas.so

.PHONY: bench-gemm bench-compile
bench-peers: bench-gemm

$(OPENBLAS):
	-python3 -m pip install --quiet --disable-pip-version-check --target $(BUILD)/openblas scipy-openblas32

bench-gemm: $(BUILD)/bench/kernels/gemm $(OPENBLAS)
	@$(ONE_THREAD) $< $(if $(ISA),--isa $(ISA)) $(OPENBLAS) libopenblas.so.0 libblis.so.4 libdnnl.so.2

bench-compile: rbmvision.h
	@bash -c 'TIMEFORMAT="compile_seconds %1R"; time $(CC) -O2 -DRBMV_IMPLEMENTATION -x c -c -o $(BUILD)/timed.o $<'
