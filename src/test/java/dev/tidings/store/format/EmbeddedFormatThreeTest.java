package dev.tidings.store.format;

class EmbeddedFormatThreeTest extends FormatThreeContract {}
