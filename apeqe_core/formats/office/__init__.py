"""Excel workbooks and bilingual Word tables."""
