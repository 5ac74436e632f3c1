function [score, position, curve] = Heron(agents, iterations, lb, ub, dim, fobj, stride)
% A made-up optimizer in MATLAB's usual form. Try it with `--proposed examples/Heron.m`.
%
% Each heron wades toward one of the best few, and along the line between two others. It strikes
% in some of the coordinates, and keeps its place unless the new one is better.
if nargin < 7
    stride = 0.6;
end

herons = lb + rand(agents, dim) .* (ub - lb);
fitness = zeros(agents, 1);
for i = 1:agents
    fitness(i) = fobj(herons(i, :));
end

curve = zeros(1, iterations);
for t = 1:iterations
    [~, order] = sort(fitness);
    few = ceil(agents * (1 - t / (iterations + 1)) / 2);  % half the flock at first, one at last
    leaders = herons(order(ceil(few * rand(agents, 1))), :);
    between = herons(randperm(agents), :) - herons(randperm(agents), :);
    strikes = rand(agents, dim) < rand(agents, 1);
    trials = herons + stride * strikes .* (leaders - herons + between);
    trials = min(max(trials, lb), ub);
    for i = 1:agents
        value = fobj(trials(i, :));
        if value < fitness(i)
            herons(i, :) = trials(i, :);
            fitness(i) = value;
        end
    end
    curve(t) = min(fitness);
end

[score, best] = min(fitness);
position = herons(best, :);
end
