:- module(tickprof_profile_inferences,
          [ profile_inferences/2        % +Profile, -Count
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(profile, [profile_logs/2, profile_sum/3]).

/** <module> The exact number of inferences of a profile's runs
*/

% Starting and ending a run take some. With no more, the work was done while loading, and two such
% runs would pass any gate.
least_inferences(100).

%!  profile_inferences(+Profile, -Count:positive_integer) is det.
%
%   @error tickprof_no_inferences(File, Why) if a run lacks the figure.

profile_inferences(Profile, Count) :-
    profile_logs(Profile, Logs),
    profile_sum(Profile, inferences, Count),
    least_inferences(Least),
    (   member(Log, Logs), Log.inferences =:= 0
    ->  throw(error(tickprof_no_inferences(Log.file, absent), _))
    ;   Count < Least
    ->  Logs = [First|_],
        throw(error(tickprof_no_inferences(First.file, too_few), _))
    ;   true
    ).
