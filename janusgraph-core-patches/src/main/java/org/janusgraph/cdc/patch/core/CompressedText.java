package org.janusgraph.cdc.patch.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.janusgraph.diskstorage.ReadBuffer;
import org.janusgraph.diskstorage.StaticBuffer;

/** JanusGraph stores long text as gzip, and unpacks it a byte at a time. In bulk that takes 60% of the time. */
public final class CompressedText {
    /** The inflater is fastest with much room to write into. */
    private static final int ROOM_BYTES = 128 << 10;

    private static final byte[] GZIP_START = {0x1F, (byte) 0x8B, 8};

    /** Set while this thread only wants to know how long the texts are. */
    private static final ThreadLocal<LongConsumer> LENGTHS = new ThreadLocal<>();

    private CompressedText() {}

    /** False if the cell surely holds no packed text. */
    public static boolean mayBeIn(StaticBuffer cell) {
        return Bytes.indexOf(cell.as(StaticBuffer.ARRAY_FACTORY), GZIP_START) >= 0;
    }

    /**
     * Parses a cell on this thread so that each packed text reads as empty. A megabyte can unpack to a gigabyte.
     *
     * @param lengths told how many bytes of UTF-8 each would have had
     */
    public static <T> T withoutUnpacking(Supplier<T> parse, LongConsumer lengths) {
        LENGTHS.set(lengths);
        try {
            return parse.get();
        } finally {
            LENGTHS.remove();
        }
    }

    /** Reads the next {@code length} bytes of the cell. */
    static String unpack(ReadBuffer cell, int length) {
        int start = Objects.checkFromIndexSize(cell.getPosition(), length, cell.length());
        cell.movePositionTo(start + length);
        LongConsumer lengths = LENGTHS.get();
        if (lengths != null) {
            // Gzip ends with the unpacked length, low byte first.
            lengths.accept(Integer.toUnsignedLong(Integer.reverseBytes(cell.getInt(start + length - Integer.BYTES))));
            return "";
        }
        InputStream packed = cell.as((array, offset, limit) -> new ByteArrayInputStream(array, offset + start, length));
        try (InputStream text = new BufferedInputStream(new GZIPInputStream(packed, ROOM_BYTES / 2), ROOM_BYTES)) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
