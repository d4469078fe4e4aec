"""The part of LanguageTool's HTTP API that OmegaT uses, on this computer only."""
