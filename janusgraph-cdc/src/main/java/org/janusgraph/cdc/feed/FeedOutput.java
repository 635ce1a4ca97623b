package org.janusgraph.cdc.feed;

import java.nio.file.Path;
import java.util.List;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.janusgraph.cdc.config.Setting;
import org.janusgraph.cdc.config.WorkerSettings;

/** Where the events go. */
public interface FeedOutput extends AutoCloseable {
    /** Once it returns, they are safe, and their offsets are committed. It may throw {@link OutageException}. */
    void write(List<FeedEvent> events);

    @Override
    default void close() {}

    /** The topic or file that the settings name. */
    static FeedOutput of(WorkerSettings settings, Path directory) {
        if (settings.has(Setting.FEED_TOPIC) == settings.has(Setting.FEED_FILE)) {
            throw new CdcConfigurationException(
                    "Set either " + Setting.FEED_TOPIC.key() + " or " + Setting.FEED_FILE.key() + ".");
        }
        if (settings.has(Setting.FEED_TOPIC)) {
            return new TopicOutput(settings);
        }
        String file = settings.text(Setting.FEED_FILE);
        return file.equals("-") ? FileOutput.standardOutput() : FileOutput.open(directory.resolve(file));
    }
}
