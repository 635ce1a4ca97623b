package org.janusgraph.cdc.patch.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import java.util.Optional;
import org.janusgraph.cdc.patch.cql.EdgestoreTable.Options;
import org.janusgraph.cdc.patch.cql.RenewalNote.State;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has Cassandra prepare the edgestore's statements anew once CDC is on. A statement keeps the flag that its table had when
 * anybody first prepared it, and with the old flag its writes are not kept for capture. An ALTER TABLE by somebody else
 * may have switched CDC on, or off and on, so a renewal and a repair follow it. Any process can finish what another
 * began. Not thread-safe.
 */
public final class StatementRenewal {
    /** How capture's connections introduce themselves to Cassandra. */
    public static final String CAPTURE_CLIENT = "janusgraph-cdc capture";

    private static final Logger LOG = LoggerFactory.getLogger(StatementRenewal.class);

    private final EdgestoreTable table;
    private final RenewalNote note;
    /** The options that need no second look from this process. */
    private long settledAt;

    public StatementRenewal(CqlSession session, CqlIdentifier keyspace) {
        this.table = new EdgestoreTable(session, keyspace);
        this.note = new RenewalNote(table, keyspace);
    }

    /** It costs one local read if none is due, and leaves whatever fails to the next call. */
    public void renewIfDue() {
        try {
            Options options = table.options();
            if (options.cdc && options.alteredAt != settledAt) {
                renewOrGiveUp(options);
            }
        } catch (DriverException e) {
            LOG.debug("Cannot renew the statements of {} now", table.name, e);
        }
    }

    /** The same with no read, if the caller knows the write time of the table's options. */
    public void renewIfDue(long alteredAt) {
        if (alteredAt != settledAt) {
            renewIfDue();
        }
    }

    private void renewOrGiveUp(Options options) {
        try {
            renew(options);
        } catch (UnauthorizedException | InvalidQueryException noRightOrNoGraph) {
            settledAt = options.alteredAt;
            LOG.info("Leaving the statements of {} to others: {}", table.name, noRightOrNoGraph.getMessage());
        }
    }

    /** The statement that would renew them, if they may have the old flag. */
    public Optional<String> due() {
        try {
            Options options = table.options();
            boolean renewed = note.read()
                    .filter(state -> state.covers(options) || state.isAnsweredBy(options))
                    .isPresent();
            return options.cdc && !renewed ? Optional.of(table.renewalStatement(options)) : Optional.empty();
        } catch (InvalidQueryException scyllaHasNoSuchFlag) {
            return Optional.empty();
        }
    }

    /** Apart from the renewal, since a statement that is being prepared during an ALTER TABLE can outlive it. */
    void switchOn() {
        Options before = table.options();
        if (!before.cdc) {
            if (note.read().filter(noted -> !noted.isFirstSwitch()).isEmpty()) {
                note.firstSwitch(before);
            } else {
                note.due(before);
            }
            Options after = table.alter(table.switchOnStatement());
            try {
                renew(after);
            } catch (DriverException e) {
                LOG.info("Leaving the statements of {} to capture and the workers: {}", table.name, e.getMessage());
            }
        }
    }

    private void renew(Options found) {
        Optional<State> state = note.read();
        if (state.filter(noted -> noted.covers(found)).isPresent()) {
            settledAt = found.alteredAt;
            return;
        }
        boolean harmless = state.filter(State::isFirstSwitch).isPresent() || table.isEmpty();
        Options renewed = found;
        if (state.filter(noted -> noted.isAnsweredBy(found)).isEmpty()) {
            if (state.filter(noted -> !noted.isDone()).isEmpty()) {
                note.due(found);
            }
            renewed = table.alter(table.renewalStatement(found));
        }
        // The signal goes first, so that a crash repeats it instead of losing it. Either one makes capture create the
        // topic.
        if (harmless) {
            table.signalHeartbeat();
        } else {
            table.signalLoss("the edgestore table was altered, and earlier writes may not have been captured");
        }
        note.done(renewed);
        LOG.info("Cassandra prepares the statements of {} anew, with CDC on", table.name);
    }
}
