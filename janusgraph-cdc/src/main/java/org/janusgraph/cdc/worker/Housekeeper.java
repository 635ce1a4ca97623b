package org.janusgraph.cdc.worker;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.janusgraph.cdc.apply.Engine;
import org.janusgraph.cdc.apply.Outcome;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.change.ChangeSet;
import org.janusgraph.cdc.deadletter.DeadLetter;
import org.janusgraph.cdc.deadletter.DeadLetterTopic;
import org.janusgraph.cdc.failure.Retrier;
import org.janusgraph.cdc.schema.IndexCatalog;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The work that no event asks for: expired cells, reminders and the progress line. */
final class Housekeeper implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
    private static final Duration TICK = Duration.ofSeconds(2);
    private static final int TICKS_PER_REPORT = 30;
    private static final int EXPIRED_PER_ROUND = 5_000;

    private final Engine engine;
    private final DeadLetterTopic deadLetters;
    private final Telemetry telemetry;
    private final BooleanSupplier leader;

    /** A refused document keeps its old expiry time, and would be due again at every tick. */
    private final Cache<String, Boolean> refused = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofHours(1))
            .build();

    Housekeeper(Engine engine, DeadLetterTopic deadLetters, Telemetry telemetry, BooleanSupplier leader) {
        this.engine = engine;
        this.deadLetters = deadLetters;
        this.telemetry = telemetry;
        this.leader = leader;
    }

    static void warnRepairNeeded(String backingIndex, String reason) {
        LOG.warn("A repair is needed for index.{}: {}. See docs/repair.md.", backingIndex, reason);
    }

    @Override
    public void run() {
        Retrier retrier = engine.retrier();
        retrier.get(engine.schema()::read)
                .indexes()
                .forEach(index -> telemetry.documentsOf(index.name()).increment(0));
        for (long tick = 0; ; tick++) {
            Map<String, String> repairs = retrier.get(engine.graph().storedSettings()::repairsNeeded);
            telemetry.repairsNeeded(repairs.size());
            if (tick % TICKS_PER_REPORT == 0) {
                telemetry.log();
                repairs.forEach(Housekeeper::warnRepairNeeded);
            }
            retrier.sleep(TICK);
            boolean more = leader.getAsBoolean();
            while (more) {
                more = visitExpired();
            }
        }
    }

    /** Returns whether more may be due. */
    private boolean visitExpired() {
        IndexCatalog catalog = engine.retrier().get(engine.schema()::read);
        ChangeSet due = new ChangeSet();
        for (ManagedIndex index : catalog.indexes()) {
            engine.expired(index, refused.asMap().keySet(), EXPIRED_PER_ROUND)
                    .forEach(element -> due.add(Change.ofExpiry(element)));
        }
        if (due.size() == 0) {
            return false;
        }
        Outcome outcome = engine.apply(due);
        outcome.refusals().forEach(refusal -> refused.put(refusal.element().documentId(), true));
        engine.retrier()
                .run(() -> deadLetters.publishUnlessListed(Lists.transform(outcome.refusals(), DeadLetter::of)));
        telemetry.applied(outcome);
        return due.size() >= EXPIRED_PER_ROUND && outcome.missingIndexes().isEmpty();
    }
}
