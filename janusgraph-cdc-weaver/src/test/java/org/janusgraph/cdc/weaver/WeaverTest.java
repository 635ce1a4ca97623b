package org.janusgraph.cdc.weaver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Locale;
import net.bytebuddy.asm.Advice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WeaverTest {
    @TempDir
    Path classes;

    public static class Greeter {
        public static String greet(String name) {
            return "hello " + name;
        }
    }

    static class Shout {
        @Advice.OnMethodExit
        static void exit(@Advice.Return(readOnly = false) String greeting) {
            greeting = greeting.toUpperCase(Locale.ROOT);
        }
    }

    @Test
    void wovenClassRunsTheAdviceWithoutByteBuddy() throws Exception {
        new Weaver(classes, getClass().getClassLoader())
                .advise(Greeter.class.getName(), "greet", 1, Shout.class)
                .save();

        try (URLClassLoader alone =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, null)) {
            Method greet = alone.loadClass(Greeter.class.getName()).getMethod("greet", String.class);
            assertThat(greet.invoke(null, "graph")).isEqualTo("HELLO GRAPH");
        }
    }

    @Test
    void missingHookPointFails() {
        Weaver weaver = new Weaver(classes, getClass().getClassLoader());
        assertThatThrownBy(() -> weaver.advise(Greeter.class.getName(), "greet", 2, Shout.class))
                .hasMessageContaining("Greeter.greet for Shout, found 0");
    }
}
