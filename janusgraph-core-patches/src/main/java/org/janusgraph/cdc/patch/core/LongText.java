package org.janusgraph.cdc.patch.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.janusgraph.diskstorage.ReadBuffer;

/** JanusGraph stores long text as gzip, and unpacks it a byte at a time. In bulk that takes 60% of the time. */
final class LongText {
    /** The inflater is fastest with much room to write into. */
    private static final int ROOM_BYTES = 128 << 10;

    private LongText() {}

    /** Reads the next {@code length} bytes of the cell. */
    static String unpack(ReadBuffer cell, int length) {
        int start = Objects.checkFromIndexSize(cell.getPosition(), length, cell.length());
        cell.movePositionTo(start + length);
        InputStream packed = cell.as((array, offset, limit) -> new ByteArrayInputStream(array, offset + start, length));
        try (InputStream text = new BufferedInputStream(new GZIPInputStream(packed, ROOM_BYTES / 2), ROOM_BYTES)) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
