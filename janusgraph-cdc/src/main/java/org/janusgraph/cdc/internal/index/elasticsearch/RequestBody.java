package org.janusgraph.cdc.internal.index.elasticsearch;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.entity.ContentType;
import org.apache.http.nio.ContentEncoder;
import org.apache.http.nio.IOControl;
import org.apache.http.nio.entity.HttpAsyncContentProducer;
import org.jspecify.annotations.Nullable;

/**
 * JSON that goes out in large slices. Of the client's own bodies, one makes a system call for every 4 KB, and the
 * other leaves each network thread a native buffer as large as the largest request.
 */
final class RequestBody extends ByteArrayEntity implements HttpAsyncContentProducer {
    private static final int SLICE_BYTES = 256 << 10;

    private final byte[] json;
    private @Nullable ContentEncoder attempt;
    private int sent;

    RequestBody(byte[] json) {
        super(json, ContentType.APPLICATION_JSON);
        this.json = json;
    }

    @Override
    public void produceContent(ContentEncoder encoder, IOControl control) throws IOException {
        // After a failure the client sends it again, to another node, and may do so before it has closed this.
        if (encoder != attempt) {
            attempt = encoder;
            sent = 0;
        }
        sent += encoder.write(ByteBuffer.wrap(json, sent, Math.min(SLICE_BYTES, json.length - sent)));
        if (sent == json.length) {
            encoder.complete();
        }
    }

    @Override
    public void close() {}
}
