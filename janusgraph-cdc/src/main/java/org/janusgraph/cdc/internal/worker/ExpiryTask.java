package org.janusgraph.cdc.internal.worker;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.janusgraph.cdc.failure.OutageException;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.change.ChangeSet;
import org.janusgraph.cdc.internal.change.Element;
import org.janusgraph.cdc.internal.engine.ApplyResult;
import org.janusgraph.cdc.internal.engine.Engine;
import org.janusgraph.cdc.internal.index.Indexes;
import org.janusgraph.cdc.internal.index.UnusableIndexException;
import org.janusgraph.cdc.internal.read.Elements;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.Task;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.janusgraph.cdc.internal.schema.SchemaWatcher;

/** Rewrites the documents that hold an expired cell, since an expiry sends no event. One worker of the group does. */
public final class ExpiryTask implements Task {
    private static final Duration TICK = Duration.ofSeconds(2);
    private static final int PER_ROUND = 5_000;

    /** A document that is refused, or whose id names no element, keeps its expiry time and would be due at every tick. */
    private final Cache<String, Boolean> passedBy;

    private final Environment environment;
    private final Retrier retrier;
    private final SchemaWatcher schema;
    private final Elements elements;
    private final Indexes indexes;
    private final Engine engine;
    private final Consumer<ApplyResult> applied;
    private final BooleanSupplier leader;

    public ExpiryTask(
            Environment environment,
            Retrier retrier,
            SchemaWatcher schema,
            Elements elements,
            Indexes indexes,
            Engine engine,
            Consumer<ApplyResult> applied,
            BooleanSupplier leader) {
        this.environment = environment;
        this.retrier = retrier;
        this.schema = schema;
        this.elements = elements;
        this.indexes = indexes;
        this.engine = engine;
        this.applied = applied;
        this.leader = leader;
        this.passedBy = CacheBuilder.newBuilder()
                .ticker(environment.ticker())
                .maximumSize(10_000)
                .expireAfterWrite(Duration.ofHours(1))
                .build();
    }

    @Override
    public Duration step() {
        if (!leader.getAsBoolean()) {
            return TICK;
        }
        ChangeSet due = new ChangeSet();
        retrier.get(schema::read).indexes().forEach(index -> addDue(index, due));
        if (due.size() == 0) {
            return TICK;
        }
        ApplyResult result = engine.apply(due);
        result.refusals().forEach(refusal -> passedBy.put(refusal.element().documentId(), true));
        applied.accept(result);
        return due.size() >= PER_ROUND && result.unusableIndexes().isEmpty() ? Duration.ZERO : TICK;
    }

    private void addDue(ManagedIndex index, ChangeSet due) {
        try {
            for (String id : indexes.of(index)
                    .expired(index, environment.now(), passedBy.asMap().keySet(), PER_ROUND)) {
                Element element = elements.named(id);
                if (element == null) {
                    passedBy.put(id, true);
                } else {
                    due.add(Change.ofExpiry(element));
                }
            }
        } catch (UnusableIndexException | OutageException e) {
            // They are still due at the next tick, and the other indexes' need not wait for that.
        }
    }
}
