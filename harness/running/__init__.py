"""Taking a run from its plan to stored verdicts.

race -> local or cluster -> runner -> supervisor -> a worker process
"""
