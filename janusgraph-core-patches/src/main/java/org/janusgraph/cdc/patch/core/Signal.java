package org.janusgraph.cdc.patch.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A column that never existed, whose event carries a message about the pipeline itself. It lies among the markers,
 * past all that JanusGraph reads. The layout is a stored format, described in docs/capture.md.
 */
public enum Signal {
    HEARTBEAT('H'),
    /** Capture could not deliver some changes. The text says why. */
    LOSS('L'),
    /** Stands in for a write that no record can hold. It is in that write's row, and has its column and its value's start. */
    OVERSIZED('O');

    /** Heartbeats and losses use these rows alone, so their tombstones replace each other. */
    public static final int ROWS = 4_096;

    private static final int HEADER_BYTES = 6;
    private static final long FIRST_ROW = 0x07FE_0000_0000_0000L;
    /** The last 3 bits of a key are its kind, and 0 is an ordinary vertex. */
    private static final int ROW_STEP = 8;

    private final byte code;

    Signal(char code) {
        this.code = (byte) code;
    }

    public static byte[] row(int number) {
        return Longs.toByteArray(FIRST_ROW + (long) ROW_STEP * number);
    }

    public byte[] column(String text) {
        return column(text.getBytes(UTF_8));
    }

    public byte[] column(byte[] content) {
        return Bytes.concat(Ints.toByteArray(Marker.PREFIX), new byte[] {0, code}, content);
    }

    public boolean isIn(byte @Nullable [] column) {
        return column != null
                && column.length >= HEADER_BYTES
                && Ints.fromByteArray(column) == Marker.PREFIX
                && column[4] == 0
                && column[5] == code;
    }

    public static String text(byte[] column) {
        return new String(content(column), UTF_8);
    }

    public static byte[] content(byte[] column) {
        return Arrays.copyOfRange(column, HEADER_BYTES, column.length);
    }
}
