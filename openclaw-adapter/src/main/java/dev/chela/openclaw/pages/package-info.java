/** The inspector and the Settings page. Their files are this package's resources. */
@NullMarked
package dev.chela.openclaw.pages;

import org.jspecify.annotations.NullMarked;
