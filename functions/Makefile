# `sam build` runs this in a copy of each function's folder. A function has no dependencies but the layer.
build-%:
	cp -R . "$(ARTIFACTS_DIR)"
