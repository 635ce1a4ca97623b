package org.janusgraph.cdc.internal.index;

import com.google.common.collect.Comparators;
import com.google.common.hash.HashCode;
import java.time.Duration;
import org.janusgraph.cdc.internal.change.Change;
import org.janusgraph.cdc.internal.read.Document;
import org.janusgraph.cdc.internal.runtime.Environment;
import org.janusgraph.cdc.internal.schema.ManagedIndex;
import org.jspecify.annotations.Nullable;

/** The effort to make one document current, over as many rounds of fence, read and write as it takes. */
public final class DocumentWrite {
    /** A fence may always grow this old, or a short memory for versions would have every write start twice. */
    private static final Duration MIN_FENCE_AGE = Duration.ofSeconds(5);

    /** A round goes through the first three in order. One that is cut short, or ends in doubt, is followed by another. */
    public enum State {
        NEEDS_FENCE,
        NEEDS_READ,
        NEEDS_WRITE,
        /** The document is right as of the last read. */
        CURRENT,
        /** The change gave no reason to write, and says nothing of whether the document is right. */
        SKIPPED,
        REFUSED
    }

    private final Environment environment;
    private final Change change;
    private final ManagedIndex index;

    private State state = State.NEEDS_FENCE;
    private Document document = Document.NONE;
    private String refusal = "";

    private long version;
    private long fencedAtNanos;
    private Duration versionMemory = Duration.ZERO;
    /** Told by the last round's conflict, or 0. */
    private long conflictVersion;

    private boolean fencedByDeletion;
    private boolean fenceWasRenewed;
    /** What an earlier round stored, perhaps on top of something newer. */
    private @Nullable HashCode unconfirmed;

    private int serverErrors;
    private long firstServerErrorNanos;

    public DocumentWrite(Environment environment, Change change, ManagedIndex index) {
        this.environment = environment;
        this.change = change;
        this.index = index;
    }

    /** @param fetchedVersion the document's version before this round's read, or 0 if there is no document */
    public void fence(long fetchedVersion, long atNanos, Duration indexVersionMemory) {
        // Only a conflict tells the version of a deleted document.
        fencedByDeletion = fetchedVersion == 0 && conflictVersion > 0;
        version = fencedByDeletion ? conflictVersion : fetchedVersion;
        conflictVersion = 0;
        fencedAtNanos = atNanos;
        versionMemory = indexVersionMemory;
        moveTo(State.NEEDS_READ);
    }

    /** @param found what this round's read calls for, or null if it gives no reason to write */
    public void read(@Nullable Document found) {
        if (found == null) {
            moveTo(change.isCertain(index) ? State.CURRENT : State.SKIPPED);
        } else if (unconfirmed != null && unconfirmed.equals(found.fingerprint())) {
            moveTo(State.CURRENT);
        } else {
            moveTo(State.NEEDS_WRITE);
            unconfirmed = null;
            document = found;
        }
    }

    /**
     * Returns false if the fence has grown old, and the round must start again. If this process were killed next, nobody
     * would be there to confirm the write. That happens once at most, so that a read which is always slow still ends.
     */
    public boolean beginSending() {
        if (fenceWasRenewed || fenceAge().compareTo(Comparators.max(MIN_FENCE_AGE, versionMemory.dividedBy(2))) < 0) {
            return true;
        }
        fenceWasRenewed = true;
        moveTo(State.NEEDS_FENCE);
        return false;
    }

    /** The index took it. If the index may have forgotten a newer deletion, it stands only if the next read finds the same. */
    public void stored() {
        if (!fencedByDeletion && fenceAge().compareTo(versionMemory) < 0) {
            moveTo(State.CURRENT);
            return;
        }
        unconfirmed = document.fingerprint();
        // A deletion that an event made certain needs no search to confirm it.
        if (!document.isEmpty() || !change.isCertain(index)) {
            change.distrust();
        }
        moveTo(State.NEEDS_FENCE);
    }

    public void conflict(long currentVersion) {
        conflictVersion = currentVersion;
        moveTo(State.NEEDS_FENCE);
    }

    /** Returns how often the server has now failed on it. It is tried again unless it is refused. */
    public int serverError(long sentAtNanos) {
        if (serverErrors == 0) {
            firstServerErrorNanos = sentAtNanos;
        }
        return ++serverErrors;
    }

    public void refuse(String reason) {
        refusal = reason;
        moveTo(State.REFUSED);
    }

    /** Documents can be large, so none is kept past the state that needs it. */
    private void moveTo(State next) {
        state = next;
        document = Document.NONE;
    }

    private Duration fenceAge() {
        return Duration.ofNanos(environment.nanoTime() - fencedAtNanos);
    }

    public State state() {
        return state;
    }

    public boolean isSettled() {
        return state == State.CURRENT || state == State.SKIPPED || state == State.REFUSED;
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

    public String refusal() {
        return refusal;
    }

    /** The index must take the write only if the document's version is still at most this. */
    public long version() {
        return version;
    }

    public long fencedAtNanos() {
        return fencedAtNanos;
    }

    public boolean replacesADocument() {
        return version > 0 && !fencedByDeletion;
    }

    public boolean hasConflicted() {
        return conflictVersion > 0;
    }

    public long firstServerErrorNanos() {
        return firstServerErrorNanos;
    }
}
