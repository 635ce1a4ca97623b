package org.janusgraph.cdc.testkit.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildJvmTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    @TempDir
    Path dir;

    @Test
    void reportsExitCodeAndBothStreams() {
        ChildJvm child = shell("echo out; echo err >&2; exit 3");

        assertThat(child.awaitExit(TIMEOUT)).isEqualTo(3);
        assertThat(child.output()).isEqualTo("out\nerr\n");
    }

    @Test
    void pausedChildHandlesSigtermOnlyOnceResumed() {
        try (ChildJvm child = shell("trap 'exit 7' TERM; echo ready; while :; do sleep 0.05; done")) {
            await().until(() -> child.output().contains("ready"));
            child.pause();
            child.terminate();
            assertThatThrownBy(() -> child.awaitExit(Duration.ofMillis(300))).hasMessageContaining("still running");

            child.resume();
            assertThat(child.awaitExit(TIMEOUT)).isEqualTo(7);
        }
    }

    @Test
    void pausedChildDiesWithAKilledParent() {
        try (ChildJvm parent = ChildJvm.java(Classpaths.current(), Parent.class.getName(), dir.resolve("parent.log"))
                .args(dir.resolve("child.log").toString())
                .start()) {
            await().atMost(TIMEOUT).until(() -> parent.output().matches("(?s).*pid=\\d+\n"));
            long pid =
                    Long.parseLong(parent.output().replaceAll("(?s).*pid=", "").strip());
            ProcessHandle child = ProcessHandle.of(pid).orElseThrow();
            assertThat(child.info().command()).isPresent();

            parent.kill();

            // An orphan that nobody reaps counts as alive, but has no command any more.
            await().atMost(TIMEOUT).until(() -> child.info().command().isEmpty());
        }
    }

    @Test
    void serverThatDiesAtStartShowsItsLog() {
        Server server = new Server("Broken", Ports.free(), () -> shell("echo bad setting; exit 1"), () -> true);

        assertThatThrownBy(server::start).hasMessageContainingAll("Broken died at start", "bad setting");
    }

    private ChildJvm shell(String script) {
        return ChildJvm.command(List.of("sh", "-c", script), dir.resolve("sh.log"))
                .start();
    }

    static final class Parent {
        public static void main(String[] args) {
            ChildJvm child =
                    ChildJvm.command(List.of("sleep", "600"), Path.of(args[0])).start();
            child.pause();
            System.out.println("pid=" + child.pid());
            Poll.sleep(Duration.ofMinutes(10));
        }
    }
}
