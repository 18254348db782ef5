# `sam build` runs this. It takes ready-made wheels, so it needs neither Docker nor the platform that it builds for.
LAYER_MACHINE ?= aarch64
LAYER_PYTHON ?= 3.13

# botocore describes some 400 services. These are the ones that the adapters call.
SERVICES = dynamodb events s3 scheduler secretsmanager sesv2 sqs stepfunctions
TARGET = $(ARTIFACTS_DIR)/python
PLATFORMS = $(foreach glibc,_2_34 _2_28 _2_17 2014,--platform manylinux$(glibc)_$(LAYER_MACHINE))

build-CoreLayer:
	python3 -m pip install --quiet --no-deps --no-compile --only-binary :all: --target "$(TARGET)" \
		$(PLATFORMS) --python-version $(LAYER_PYTHON) --requirement requirements.txt
	find "$(TARGET)/botocore/data" -mindepth 1 -maxdepth 1 -type d $(SERVICES:%=! -name %) -exec rm -r {} +
	cp -R signoff_core "$(TARGET)"
# A layer is read-only, so Lambda would compile whatever it imports, and the parser's tables, at every cold start.
	@if python$(LAYER_PYTHON) -V; then \
		python$(LAYER_PYTHON) -m compileall -q -f -j 0 --invalidation-mode unchecked-hash "$(TARGET)" && \
		PYTHONPATH="$(TARGET)" python$(LAYER_PYTHON) -P "$(TARGET)/signoff_core/conditions/syntax.py"; \
	else \
		echo "python$(LAYER_PYTHON) is not installed: the layer holds no bytecode, and will start more slowly." >&2; \
	fi
