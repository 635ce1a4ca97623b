package org.janusgraph.cdc.internal.source;

import org.janusgraph.cdc.decode.CellEvent;
import org.jspecify.annotations.Nullable;

/** What the API's {@code CdcEventDecoder} does. */
public interface RecordDecoder {
    @Nullable
    CellEvent decode(byte @Nullable [] key, byte @Nullable [] value);
}
