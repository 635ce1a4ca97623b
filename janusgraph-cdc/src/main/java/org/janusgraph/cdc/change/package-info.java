/** Turns changed cells into the elements whose documents may be out of date. */
package org.janusgraph.cdc.change;
