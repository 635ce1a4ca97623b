/** The worker's tasks: from a source's events to the engine, and the work that no event asks for. */
package org.janusgraph.cdc.internal.worker;
