package org.janusgraph.cdc.internal.engine;

import org.janusgraph.cdc.internal.change.Element;

/** A document that cannot be written as long as its element stays as it is. */
public final class RefusedDocument {
    private final Element element;
    private final String index;
    private final String reason;

    RefusedDocument(Element element, String index, String reason) {
        this.element = element;
        this.index = index;
        this.reason = reason;
    }

    public Element element() {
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
