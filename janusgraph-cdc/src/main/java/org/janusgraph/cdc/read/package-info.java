/** Reads the current state of changed elements, and says what their documents should be. */
package org.janusgraph.cdc.read;
