package org.janusgraph.cdc.testkit.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.runtime.RunningTask;
import org.janusgraph.cdc.internal.runtime.Task;

/** What one worker sees of the world. It can be paused and killed. */
final class WorkerProcess implements Environment {
    /** Unwinds the work of a process that no longer exists. */
    private static final class Killed extends Error {
        private static final long serialVersionUID = 1;

        Killed() {
            super(null, null, false, false);
        }
    }

    final String name;
    private final Scheduler scheduler;
    private final List<Runnable> postponed = new ArrayList<>();
    private int frozen;
    private boolean dead;
    private boolean gone;
    private Duration pauseAtNextCall = Duration.ZERO;
    private long pausedUntil;

    WorkerProcess(Scheduler scheduler, String name) {
        this.scheduler = scheduler;
        this.name = name;
    }

    void kill() {
        dead = true;
        gone = true;
    }

    /** It has been told to stop, and may leave work undone. */
    void leave() {
        gone = true;
    }

    boolean isGone() {
        return gone;
    }

    boolean answers() {
        return !dead && scheduler.nanos() >= pausedUntil;
    }

    void pause(Duration time) {
        pauseAtNextCall = time;
    }

    /**
     * The way to a server, or back from it.
     *
     * @param alone whether its other tasks must wait, because the caller may hold a lock
     */
    void travel(boolean alone) {
        requireAlive();
        Duration time = scheduler.oneIn(200) ? scheduler.upTo(1_500) : scheduler.upTo(4);
        boolean pausing = !pauseAtNextCall.isZero() && scheduler.oneIn(alone ? 30 : 3);
        if (pausing) {
            time = pauseAtNextCall;
            pauseAtNextCall = Duration.ZERO;
            pausedUntil = scheduler.nanos() + time.toNanos();
            scheduler.note(name + " is paused for " + time);
        }
        if (alone || pausing) {
            frozen++;
            scheduler.pass(time);
            if (--frozen == 0) {
                postponed.forEach(action -> later(Duration.ZERO, action));
                postponed.clear();
            }
        } else {
            scheduler.pass(time);
        }
        requireAlive();
    }

    private void requireAlive() {
        if (dead) {
            throw new Killed();
        }
    }

    private void later(Duration delay, Runnable action) {
        scheduler.after(delay, () -> {
            if (frozen > 0) {
                postponed.add(action);
            } else if (!dead) {
                action.run();
            }
        });
    }

    @Override
    public long nanoTime() {
        return scheduler.nanos();
    }

    @Override
    public Instant now() {
        return scheduler.now();
    }

    @Override
    public Random random() {
        return scheduler.random;
    }

    @Override
    public void await(CompletableFuture<?> work, Duration timeout) {
        scheduler.runUntil(() -> dead || work.isDone(), timeout);
        requireAlive();
    }

    @Override
    public ThreadPool newPool(String poolName, int threads) {
        return new ThreadPool() {
            @Override
            public void execute(Runnable work) {
                work.run();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Executor delayed(Duration delay, Executor executor) {
        return work -> later(delay, () -> executor.execute(work));
    }

    @Override
    public RunningTask start(String taskName, Duration delay, Task task) {
        ScheduledTask running = new ScheduledTask(task);
        running.schedule(delay);
        return running;
    }

    private final class ScheduledTask implements RunningTask {
        private final Task task;
        private final CompletableFuture<Void> ended = new CompletableFuture<>();
        private long turn;
        private boolean stepping;
        private boolean woken;
        private boolean cancelled;

        ScheduledTask(Task task) {
            this.task = task;
        }

        /** Only the latest turn counts. A thread never comes back at the very moment that it could. */
        void schedule(Duration pause) {
            long mine = ++turn;
            later(pause.plus(scheduler.upTo(80)).plusMillis(1), () -> {
                if (mine == turn && !ended.isDone()) {
                    step();
                }
            });
        }

        private void step() {
            stepping = true;
            woken = false;
            try {
                Duration pause = cancelled ? null : task.step();
                if (pause == null) {
                    ended.complete(null);
                } else {
                    schedule(woken ? Duration.ZERO : pause);
                }
            } catch (RuntimeException | Error e) {
                if (!dead) {
                    ended.completeExceptionally(e);
                }
            } finally {
                stepping = false;
            }
        }

        @Override
        public void wake() {
            if (!stepping && !woken) {
                schedule(Duration.ZERO);
            }
            woken = true;
        }

        @Override
        public void cancel() {
            cancelled = true;
            wake();
        }

        @Override
        public CompletableFuture<Void> ended() {
            return ended;
        }
    }
}
