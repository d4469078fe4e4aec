"""The XML formats. Expat says whether text is well-formed; our scanner says where things are."""
