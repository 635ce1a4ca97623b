/** Which element and indexes a changed cell matters to, if any. */
package org.janusgraph.cdc.internal.change;
