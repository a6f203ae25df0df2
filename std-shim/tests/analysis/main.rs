//! The diff, reach, and what a site's owner is told.

mod blocking;
mod brute_force;
mod examples;
mod owner;
