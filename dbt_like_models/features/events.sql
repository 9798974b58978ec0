-- Matches, fairs and the like: whether one is on, a weight that halves with each day from it, and which it is.
-- grain: city, date
-- requires: staging.events

{{ around_events(['city']) }}
