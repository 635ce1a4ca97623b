/** The only writer of documents: rounds of fence, read and write, on several threads. */
package org.janusgraph.cdc.internal.engine;
