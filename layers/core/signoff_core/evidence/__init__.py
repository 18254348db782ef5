"""The evidence file: writing, signing, checking and printing it. Nothing here touches a store."""
