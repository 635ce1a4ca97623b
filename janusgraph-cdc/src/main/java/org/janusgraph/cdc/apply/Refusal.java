package org.janusgraph.cdc.apply;

/** A document that cannot be written as long as its element stays as it is. */
public final class Refusal {
    private final Object element;
    private final String index;
    private final String reason;

    public Refusal(Object element, String index, String reason) {
        this.element = element;
        this.index = index;
        this.reason = reason;
    }

    /** What the element's {@code id()} returns. */
    public Object element() {
        return element;
    }

    public String index() {
        return index;
    }

    public String reason() {
        return reason;
    }

    @Override
    public String toString() {
        return element + " in " + index + ": " + reason;
    }
}
