# make            builds the static and the shared library
# make install    installs them with the header and bincurve.pc; takes PREFIX, LIBDIR and DESTDIR
# make firmware   builds a static library with no heap; takes TARGET, FEATURES and OPT_LEVEL
# make header     regenerates include/bincurve.h

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
PROFILE ?= release
CARGO ?= cargo
CBINDGEN ?= cbindgen

TARGET ?= thumbv7em-none-eabihf
FEATURES ?= k283 sha256
OPT_LEVEL ?= z

root := ../..
target_dir := $(or $(CARGO_TARGET_DIR),$(root)/target)
built := $(target_dir)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))/libbincurve_c
version := $(shell sed -n 's/^version = "\(.*\)"/\1/p' $(root)/Cargo.toml)
sources := $(root)/Cargo.toml $(root)/Cargo.lock \
	$(shell find . ../bincurve ../bincurve-arith ../bincurve-sbox -name '*.rs' -o -name '*.txt' -o -name Cargo.toml)

ifeq ($(shell uname),Darwin)
suffix := dylib
soname := libbincurve.0.dylib
else
suffix := so
soname := libbincurve.so.0
endif

.PHONY: all install firmware header

all: $(built).a

# A rule for the file, so that `sudo make install` after `make` needs no cargo.
$(built).a: $(sources)
	$(CARGO) build --locked --profile $(PROFILE) --target-dir "$(target_dir)"
	touch "$@"

install: all
	install -d "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 include/bincurve.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 "$(built).a" "$(DESTDIR)$(LIBDIR)/libbincurve.a"
	install -m 755 "$(built).$(suffix)" "$(DESTDIR)$(LIBDIR)/$(soname)"
	ln -sf $(soname) "$(DESTDIR)$(LIBDIR)/libbincurve.$(suffix)"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' \
		-e 's|@VERSION@|$(version)|' bincurve.pc.in > "$(DESTDIR)$(LIBDIR)/pkgconfig/bincurve.pc"
	chmod 644 "$(DESTDIR)$(LIBDIR)/pkgconfig/bincurve.pc"

# Two features are this crate's own, since they add C functions. The rest are the Rust library's.
own := dstu zigbee
firmware_features := $(filter $(own),$(FEATURES)) $(addprefix bincurve/,$(filter-out $(own),$(FEATURES)))

# The hashes and AES have shorter code, as loops, for those who ask.
for_size := $(filter s z,$(OPT_LEVEL))
compact := ["--cfg=sha2_backend_soft=\"compact\"", "--cfg=aes_backend_soft=\"compact\""]

firmware:
	$(CARGO) rustc --locked --release --target $(TARGET) --target-dir "$(target_dir)" $(CARGO_FLAGS) \
		--crate-type staticlib --no-default-features --features "$(firmware_features)" \
		--config 'profile.release.lto=true' --config 'profile.release.codegen-units=1' \
		--config 'profile.release.panic="abort"' \
		$(if $(for_size),--config 'target.$(TARGET).rustflags=$(compact)') \
		$(foreach profile,release release.package.bincurve-arith, \
			--config 'profile.$(profile).opt-level=$(if $(for_size),"$(OPT_LEVEL)",$(OPT_LEVEL))')
	@echo "built $(abspath $(target_dir))/$(TARGET)/release/libbincurve_c.a"

header:
	$(CBINDGEN) --quiet --config cbindgen.toml --output include/bincurve.h src/lib.rs
