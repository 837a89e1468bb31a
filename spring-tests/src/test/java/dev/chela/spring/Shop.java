package dev.chela.spring;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;

/** An ordinary application, which knows of MCP only through {@link McpConfiguration}. */
@SpringBootApplication
@EnableMethodSecurity
class Shop {
  @Bean
  SecurityFilterChain security(HttpSecurity http) {
    return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
        .httpBasic(Customizer.withDefaults())
        .csrf(csrf -> csrf.ignoringRequestMatchers("/mcp"))
        .build();
  }

  /** The default hash is slow by design, and Basic authentication pays for it on each request. */
  @Bean
  PasswordEncoder passwords() {
    return new BCryptPasswordEncoder(4);
  }

  @Bean
  UserDetailsService users(PasswordEncoder passwords) {
    return new InMemoryUserDetailsManager(
        User.withUsername("ada").password(passwords.encode("pw")).roles("ADMIN").build(),
        User.withUsername("bob").password(passwords.encode("pw")).roles("USER").build());
  }

  @Bean
  Filter logging() {
    return (request, response, chain) -> {
      try (MDC.MDCCloseable ignored =
          MDC.putCloseable("user", ((HttpServletRequest) request).getRemoteUser())) {
        chain.doFilter(request, response);
      }
      if (((HttpServletRequest) request).getHeader("X-Dawdle") != null) {
        // Long enough for a quick handler to be done.
        LockSupport.parkNanos(100_000_000);
        ((HttpServletResponse) response).setHeader("X-Late", "yes");
      }
    };
  }

  @Bean
  Phaser meeting() {
    return new Phaser(2);
  }
}
