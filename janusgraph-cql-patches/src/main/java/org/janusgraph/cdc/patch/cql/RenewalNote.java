package org.janusgraph.cdc.patch.cql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.Row;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.janusgraph.cdc.patch.cql.EdgestoreTable.Options;

/**
 * How far the renewal of a table's statements has come, in a row of {@code system_properties} that JanusGraph never
 * reads. The layout is a stored format, described in docs/capture.md.
 */
final class RenewalNote {
    /** The row and the column. */
    private static final byte[] KEY = "cdc-renewal".getBytes(UTF_8);

    private static final String FIRST_SWITCH = "first";
    private static final String DUE = "due";
    private static final String DONE = "done";

    private final EdgestoreTable table;
    private final String store;

    /** The note as it was read. */
    static final class State {
        private final String stage;
        private final int gcGrace;
        private final long alteredAt;

        private State(Row row) {
            String[] words = UTF_8.decode(requireNonNull(row.getByteBuffer(0)))
                    .toString()
                    .split(" ", -1);
            stage = words[0];
            gcGrace = Integer.parseInt(words[1]);
            alteredAt = row.getLong(1) - (isDone() ? 1 : 0);
        }

        boolean isDone() {
            return stage.equals(DONE);
        }

        /** Nothing can have been lost then, since nobody has relied on capture yet. */
        boolean isFirstSwitch() {
            return stage.equals(FIRST_SWITCH);
        }

        /** A node that is behind gives older options than the note's. */
        boolean covers(Options options) {
            return isDone() && alteredAt >= options.alteredAt;
        }

        /** Whether the renewal that it awaits has happened, by whomever. */
        boolean isAnsweredBy(Options options) {
            return !isDone() && options.alteredAt > alteredAt && options.gcGrace != gcGrace;
        }
    }

    RenewalNote(EdgestoreTable table, CqlIdentifier keyspace) {
        this.table = table;
        this.store = keyspace.asCql(true) + ".system_properties";
    }

    Optional<State> read() {
        return Optional.ofNullable(table.execute(
                                "SELECT value, WRITETIME(value) FROM " + store + " WHERE key = ? AND column1 = ?",
                                ByteBuffer.wrap(KEY),
                                ByteBuffer.wrap(KEY))
                        .one())
                .map(State::new);
    }

    void firstSwitch(Options options) {
        write(FIRST_SWITCH, options, options.alteredAt);
    }

    void due(Options options) {
        write(DUE, options, options.alteredAt);
    }

    void done(Options options) {
        write(DONE, options, options.alteredAt + 1);
    }

    /** With the time of the options, so that a slow process cannot overwrite a note about later ones. */
    private void write(String stage, Options options, long time) {
        table.execute(
                "INSERT INTO " + store + " (key, column1, value) VALUES (?, ?, ?) USING TIMESTAMP " + time,
                ByteBuffer.wrap(KEY),
                ByteBuffer.wrap(KEY),
                UTF_8.encode(stage + " " + options.gcGrace));
    }
}
