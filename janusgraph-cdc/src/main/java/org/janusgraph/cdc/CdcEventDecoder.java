package org.janusgraph.cdc;

import org.janusgraph.cdc.decode.RecordDecoder;

/**
 * The SPI for a change feed in another format. Name an implementation in {@code cdc.decoder}, or pass one to
 * {@link CdcWorkerConfiguration#withDecoder}.
 */
public interface CdcEventDecoder extends RecordDecoder {}
