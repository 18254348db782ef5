"""The `.csapkg.zip` container: one workflow, its manifest and their checksums."""
