package org.janusgraph.cdc.patch.core;

import com.google.common.base.Preconditions;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.janusgraph.diskstorage.StaticBuffer;
import org.janusgraph.diskstorage.util.StaticArrayBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A column that never existed, deleted only so that the change log names an element. It sorts after everything that
 * JanusGraph reads. The layout is a stored format, described in docs/guarantee.md.
 */
public final class Marker {
    /** A longer column is cut, since a marker must fit Cassandra's limit for one column too. */
    private static final int MAX_COLUMN_BYTES = 1024;

    static final int PREFIX = 0xFFFFFFFF;
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 7;
    private static final int REMOVED = 1;
    private static final int COLUMN_CUT = 2;
    private static final byte NO_VERTEX = 0;
    private static final byte LONG_VERTEX = 1;
    private static final byte STRING_VERTEX = 2;

    private final int flags;
    private final int delaySeconds;
    private final long relationId;
    private final @Nullable Object inVertexId;
    private final @Nullable StaticBuffer column;

    private Marker(
            int flags, int delaySeconds, long relationId, @Nullable Object inVertexId, @Nullable StaticBuffer column) {
        this.flags = flags;
        this.delaySeconds = delaySeconds;
        this.relationId = relationId;
        this.inVertexId = inVertexId;
        this.column = column;
    }

    /** Names the vertex in whose row the marker is written. */
    public static Marker ofVertex() {
        return new Marker(0, 0, 0, null, null);
    }

    /** Names an edge or vertex property that is, or was, stored in {@code column} of the same row. */
    public static Marker ofRelation(
            long relationId, @Nullable Object inVertexId, StaticBuffer column, boolean removed) {
        int flags = (removed ? REMOVED : 0) | (column.length() > MAX_COLUMN_BYTES ? COLUMN_CUT : 0);
        return new Marker(flags, 0, relationId, inVertexId, cut(column));
    }

    /** The part of a column that a marker holds. */
    public static StaticBuffer cut(StaticBuffer column) {
        return column.length() > MAX_COLUMN_BYTES ? column.subrange(0, MAX_COLUMN_BYTES) : column;
    }

    /** The same marker, asking for a visit no sooner than this long after it was written. */
    public Marker delayedBy(int seconds) {
        Preconditions.checkArgument(seconds >= 0 && seconds <= 0xFF, "A marker's delay is one byte");
        return new Marker(flags, seconds, relationId, inVertexId, column);
    }

    public static boolean isMarker(StaticBuffer column) {
        return column.length() > Integer.BYTES && column.getInt(0) == PREFIX;
    }

    /** @throws IllegalArgumentException if the bytes are not a marker of a known version */
    public static Marker parse(StaticBuffer bytes) {
        Preconditions.checkArgument(isMarker(bytes), "not a marker");
        ByteBuffer in = bytes.asByteBuffer().slice().position(Integer.BYTES);
        try {
            byte version = in.get();
            Preconditions.checkArgument(version == VERSION, "marker format %s needs a newer worker", version);
            int flags = in.get();
            int delaySeconds = Byte.toUnsignedInt(in.get());
            if (!in.hasRemaining()) {
                return new Marker(flags, delaySeconds, 0, null, null);
            }
            long relationId = in.getLong();
            Object inVertexId = readVertexId(in);
            Preconditions.checkArgument(in.hasRemaining(), "marker names no column");
            return new Marker(
                    flags, delaySeconds, relationId, inVertexId, bytes.subrange(in.position(), in.remaining()));
        } catch (BufferUnderflowException e) {
            throw new IllegalArgumentException("marker is cut short", e);
        }
    }

    public StaticBuffer toColumn() {
        int idBytes = inVertexId instanceof String ? Short.BYTES + ((String) inVertexId).length() : Long.BYTES;
        ByteBuffer out =
                ByteBuffer.allocate(HEADER_BYTES + (column == null ? 0 : Long.BYTES + 1 + idBytes + column.length()));
        out.putInt(PREFIX).put(VERSION).put((byte) flags).put((byte) delaySeconds);
        if (column != null) {
            writeVertexId(out.putLong(relationId), inVertexId);
            out.put(column.asByteBuffer());
        }
        return StaticArrayBuffer.of(Arrays.copyOf(out.array(), out.position()));
    }

    private static void writeVertexId(ByteBuffer out, @Nullable Object id) {
        if (id == null) {
            out.put(NO_VERTEX);
        } else if (id instanceof String) {
            byte[] text = ((String) id).getBytes(StandardCharsets.US_ASCII);
            out.put(STRING_VERTEX).putShort((short) text.length).put(text);
        } else {
            out.put(LONG_VERTEX).putLong(((Number) id).longValue());
        }
    }

    private static @Nullable Object readVertexId(ByteBuffer in) {
        byte kind = in.get();
        switch (kind) {
            case NO_VERTEX:
                return null;
            case LONG_VERTEX:
                return in.getLong();
            case STRING_VERTEX:
                byte[] text = new byte[Short.toUnsignedInt(in.getShort())];
                in.get(text);
                return new String(text, StandardCharsets.US_ASCII);
            default:
                throw new IllegalArgumentException("marker has unknown vertex id kind " + kind);
        }
    }

    /** The relation's column, {@linkplain #cut cut}; null if the marker names the vertex. */
    public @Nullable StaticBuffer column() {
        return column;
    }

    public boolean isColumnCut() {
        return (flags & COLUMN_CUT) != 0;
    }

    /** Whether the commit removed the relation for good, as opposed to rewriting it. */
    public boolean isRemoval() {
        return (flags & REMOVED) != 0;
    }

    public int delaySeconds() {
        return delaySeconds;
    }

    public long relationId() {
        return relationId;
    }

    public @Nullable Object inVertexId() {
        return inVertexId;
    }
}
