package org.janusgraph.cdc.internal.source;

import org.jspecify.annotations.Nullable;

/** One ordered sequence of events. One consumer owns it at a time. */
public final class Partition {
    private final String topic;
    private final int number;

    public Partition(String topic, int number) {
        this.topic = topic;
        this.number = number;
    }

    public String topic() {
        return topic;
    }

    public int number() {
        return number;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Partition
                && number == ((Partition) other).number
                && topic.equals(((Partition) other).topic);
    }

    @Override
    public int hashCode() {
        return 31 * topic.hashCode() + number;
    }

    @Override
    public String toString() {
        return topic + "-" + number;
    }
}
