package org.janusgraph.cdc.internal.index.elasticsearch;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.http.ContentTooLongException;
import org.apache.http.nio.ContentDecoder;
import org.apache.http.nio.IOControl;
import org.elasticsearch.client.HeapBufferedAsyncResponseConsumer;

/** The client's own limit holds only for a reply that declares its length, which a chunked one does not. */
final class LimitedReply extends HeapBufferedAsyncResponseConsumer {
    private long received;

    LimitedReply(int maxBytes) {
        super(maxBytes);
    }

    @Override
    protected void onContentReceived(ContentDecoder decoder, IOControl control) throws IOException {
        super.onContentReceived(
                new ContentDecoder() {
                    @Override
                    public int read(ByteBuffer into) throws IOException {
                        int count = decoder.read(into);
                        received += Math.max(0, count);
                        if (received > getBufferLimit()) {
                            throw new ContentTooLongException("the reply is over " + getBufferLimit() + " bytes");
                        }
                        return count;
                    }

                    @Override
                    public boolean isCompleted() {
                        return decoder.isCompleted();
                    }
                },
                control);
    }
}
