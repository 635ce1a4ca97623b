package org.janusgraph.cdc.write;

import com.google.common.hash.HashCode;
import java.time.Duration;
import org.janusgraph.cdc.change.Change;
import org.janusgraph.cdc.read.Document;
import org.janusgraph.cdc.schema.ManagedIndex;
import org.jspecify.annotations.Nullable;

/** The effort to make one document current, over as many rounds of fence, read and write as it takes. */
public final class DocumentWrite {
    private final Change change;
    private final ManagedIndex index;

    private Document document = Document.NONE;
    private @Nullable HashCode unconfirmed;
    private @Nullable String refusal;
    private boolean settled;
    private boolean current;
    private boolean startedAgain;
    private long version;
    private long conflictVersion;
    private boolean fencedByDeletion;
    private long fencedAtNanos;
    private int serverErrors;
    private long firstServerErrorNanos;

    public DocumentWrite(Change change, ManagedIndex index) {
        this.change = change;
        this.index = index;
    }

    /** Takes this round's reading, and returns whether it has to be written. */
    public boolean offer(Document found) {
        if (unconfirmed != null && unconfirmed.equals(found.fingerprint())) {
            done();
            return false;
        }
        unconfirmed = null;
        document = found;
        return true;
    }

    public void done() {
        settle(true);
    }

    /** The read found no reason to write. That settles a merely possible index only as far as this change goes. */
    public void skip() {
        settle(change.isCertain(index));
    }

    private void settle(boolean knownCurrent) {
        settled = true;
        current = knownCurrent;
        document = Document.NONE;
        unconfirmed = null;
    }

    /** Whether the document is known to be right as of the last read. */
    public boolean isCurrent() {
        return current;
    }

    /** The write landed, but may have overtaken a newer one. It stands if the next read finds the same. */
    public void doneUnlessChanged() {
        unconfirmed = document.fingerprint();
        // A deletion that an event made certain needs no search to confirm it.
        if (!document.isEmpty() || !change.isCertain(index)) {
            change.distrust();
        }
        document = Document.NONE;
    }

    /** True once at most, so that a read that is always slow cannot go round for ever. */
    public boolean startsAgainIfOlderThan(Duration age) {
        if (startedAgain || fenceAge().compareTo(age) < 0) {
            return false;
        }
        startedAgain = true;
        document = Document.NONE;
        return true;
    }

    /** Returns how often the server has now failed on it. It is tried again unless it is refused. */
    public int serverError(long sentAtNanos) {
        if (serverErrors == 0) {
            firstServerErrorNanos = sentAtNanos;
        }
        return ++serverErrors;
    }

    public long firstServerErrorNanos() {
        return firstServerErrorNanos;
    }

    public void refuse(String reason) {
        settle(false);
        refusal = reason;
    }

    /** @param fetchedVersion the document's version before this round's read, or 0 if there is no document */
    public void fence(long fetchedVersion, long atNanos) {
        // Only a conflict tells the version of a deleted document.
        fencedByDeletion = fetchedVersion == 0 && conflictVersion > 0;
        version = fencedByDeletion ? conflictVersion : fetchedVersion;
        conflictVersion = 0;
        fencedAtNanos = atNanos;
    }

    public void conflict(long currentVersion) {
        conflictVersion = currentVersion;
        document = Document.NONE;
    }

    public Change change() {
        return change;
    }

    public ManagedIndex index() {
        return index;
    }

    public String id() {
        return change.element().documentId();
    }

    public Document document() {
        return document;
    }

    public boolean isSettled() {
        return settled;
    }

    public @Nullable String refusal() {
        return refusal;
    }

    public long version() {
        return version;
    }

    public boolean hasConflicted() {
        return conflictVersion > 0;
    }

    public boolean isFencedByDeletion() {
        return fencedByDeletion;
    }

    public Duration fenceAge() {
        return Duration.ofNanos(System.nanoTime() - fencedAtNanos);
    }
}
