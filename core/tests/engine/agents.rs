use robotgate_core::{Agent, AgentError};

#[test]
fn names_are_cut_trimmed_and_given_their_fallbacks() {
    for (given, names, follows_star) in [
        (" Bot/1.0 ", "Bot", true),
        ("", "*", true),
        ("*", "*", true),
        ("* a", "*", true),
        ("A, *\u{A0}b, *c", "A,*c", true),
        ("A/1 (news, video), B", "A,B", true),
        ("Bot (+https://example.com/bot)", "Bot", true),
        ("Sogou web spider", "Sogou web spider", true),
        ("googlebot-image/1.0", "googlebot-image,Googlebot", true),
        ("Googlebot-Image,Other", "Googlebot-Image,Other", true),
        ("Mediapartners-Google", "Mediapartners-Google", false),
    ] {
        let agent: Agent = given.parse().unwrap();
        assert_eq!((agent.to_string().as_str(), agent.follows_star()), (names, follows_star));
    }
    assert_eq!(Agent::exact("Googlebot-Image").unwrap().names().count(), 1);
    assert!(Agent::exact("AdsBot-Google").unwrap().follows_star());
}

#[test]
fn a_bad_agent_is_an_error_that_names_the_cause() {
    for (given, error, message) in [
        ("Mozilla/5.0 (compatible; Bot/1.0)", AgentError::BrowserHeader, "product token"),
        (&"a".repeat(Agent::MAX_BYTES + 1), AgentError::TooLong, "120 bytes"),
        (&"a".repeat(300), AgentError::TooLong, "120 bytes"),
        (&"a,".repeat(Agent::MAX_NAMES + 1), AgentError::TooManyNames, "7 names"),
    ] {
        assert_eq!(Agent::new(given), Err(error));
        assert!(error.to_string().contains(message));
    }
    assert!(Agent::new(&"a".repeat(Agent::MAX_BYTES)).is_ok());
    assert!(Agent::new(&"a,".repeat(Agent::MAX_NAMES)).is_ok());
}
