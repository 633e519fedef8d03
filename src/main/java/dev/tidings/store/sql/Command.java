package dev.tidings.store.sql;

/** A statement whose result nobody reads, with the values of its parameters. */
@SuppressWarnings("ArrayRecordComponent") // Commands are never compared.
public record Command(String sql, Object... values) {}
