package org.janusgraph.cdc.internal.worker;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.Retrier;
import org.janusgraph.cdc.internal.runtime.RunningTask;
import org.janusgraph.cdc.internal.runtime.Task;
import org.janusgraph.cdc.internal.runtime.TaskSupervisor;
import org.janusgraph.cdc.internal.source.Source;

/** Runs the worker's tasks, and stops them in the order that loses the least work. */
public final class Worker {
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(4);
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(3);

    private final TaskSupervisor supervisor;
    private final Map<Source, RunningTask> sources = new LinkedHashMap<>();
    private final Map<Indexer, RunningTask> indexers = new LinkedHashMap<>();
    private final List<RunningTask> background = new ArrayList<>();
    private final Retrier retrier;
    private final Telemetry telemetry;
    private final Runnable release;

    /** @param release closes what the tasks have used, once they have stopped */
    public Worker(Environment environment, Retrier retrier, Telemetry telemetry, Runnable release) {
        this.retrier = retrier;
        this.telemetry = telemetry;
        this.release = release;
        this.supervisor = new TaskSupervisor(environment, this::shutDown);
    }

    /** Starts the three tasks that take one source's events to the index. */
    public void startPipeline(Source source, EventIntake intake, WorkBuffer buffer, Indexer indexer) {
        int number = sources.size();
        sources.put(source, supervisor.spawn("cdc-source-" + number, Duration.ZERO, source));
        RunningTask indexing = supervisor.spawn("cdc-index-" + number, Duration.ZERO, indexer);
        indexers.put(indexer, indexing);
        buffer.wakeUp(supervisor.spawn("cdc-intake-" + number, Duration.ZERO, intake), indexing);
    }

    public void startBackground(String name, Duration delay, Task task) {
        background.add(supervisor.spawn(name, delay, task));
    }

    /** Finishes the work in hand if that takes a few seconds, and abandons it otherwise. Done work is committed. */
    private void shutDown() {
        sources.keySet().forEach(Source::stopReading);
        indexers.keySet().forEach(Indexer::finish);
        supervisor.join(List.copyOf(indexers.values()), TIME_TO_FINISH);
        retrier.stop();
        sources.keySet().forEach(Source::stop);
        background.forEach(RunningTask::cancel);
        supervisor.join(Lists.newArrayList(Iterables.concat(sources.values(), background)), TIME_TO_LEAVE);
        release.run();
    }

    public TaskSupervisor supervisor() {
        return supervisor;
    }

    /** Why it is not ready. */
    public Optional<String> problem() {
        return supervisor.ended().isDone() ? Optional.of("The worker has stopped") : telemetry.problem();
    }
}
