#pragma once

#include <boost/describe/enum.hpp>

namespace wreckon::nav {

/// How a search ended. `partial` means that the budget ran out, so a deeper search may yet succeed.
/// Both it and `unreachable` come with the best route toward the goal that was seen.
BOOST_DEFINE_ENUM_CLASS(Verdict, found, partial, unreachable, blocked_start, blocked_goal)

}  // namespace wreckon::nav
