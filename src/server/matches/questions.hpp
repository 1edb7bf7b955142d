#pragma once

#include "services.hpp"

// Commands whose match has something to say back. In a fleet, both ways go through the journal.
namespace wreckon::server {

/// From any thread. It reaches the match on whichever node, or else what is kept of it once closed.
/// `answer` runs on the loader.
void ask_match(Services& services, const std::string& match, Question question,
               OpenQuestions::Answer answer);

/// On the room's loop. The reply waits until all that it tells is durable.
void answer_question(Services& services, Room& room, const Question& question);

}  // namespace wreckon::server
