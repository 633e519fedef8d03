package dev.tidings;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a record as an event that people are told of. Its components are the data for the
 * templates, but for those of type {@link Attachment}, which are attached.
 *
 * <p>It is a stereotype only so that the server finds such records, and a missing route or template
 * fails the deployment. They do not become beans.
 */
@Documented
@jakarta.enterprise.inject.Stereotype
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Notice {

  /** The {@code <name>} of {@code notice.<name>.Route}. */
  String value();
}
